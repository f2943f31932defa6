from hotvent.cli import main

main()
