from wsdtui.cli import main

main(prog_name="wsdtui")
