"""The methods of Abbasi and Alesheikh (2023): topics, and conceptual spaces with their regions and directions."""
