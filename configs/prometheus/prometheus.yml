# A Prometheus that watches exhibits. To use one that you already run, copy the job and the rule file
# into its settings; the rules expect the job's name. Scraping needs no token.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: hanoi-pi
    scrape_interval: 15s
    static_configs:
      # One entry for each exhibit: its address, and the port of its web.listen. A DNS name other
      # than the Pi's own must also be in its web.hostnames.
      - targets: ["127.0.0.1:8080"]
