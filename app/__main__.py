from deadheat.cli import main

main()
