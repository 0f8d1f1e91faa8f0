from simmock.cli import main

main(prog_name="simmock")
