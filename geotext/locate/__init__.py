"""Where a text is from: the methods of Abbasi and Alesheikh (2023), and the default."""
