from pragpref.cli.main import main

main()
