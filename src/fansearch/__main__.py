from fansearch.cli import main

main()
