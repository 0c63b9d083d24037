from lrmc.cli import main

main()
