from geotext.cli import main

main()
