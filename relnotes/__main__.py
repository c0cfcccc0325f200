from relnotes.cli.main import main

main(prog_name="relnotes")
