from loopkit.cli import main

main(prog_name="loopkit")
