from browser_agent.cli.main import main

main()
