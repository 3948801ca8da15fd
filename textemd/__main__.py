from textemd.cli.main import main

main()
