"""What pages, commands and Python call: joins the analyses, keeps their results, runs jobs and checks roles."""
