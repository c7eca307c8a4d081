from hanoi_pi.cli import main

main()
