from hotvent.cli.main import main

main()
