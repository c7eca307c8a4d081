groups:
  - name: hanoi-pi
    rules:
      - alert: HanoiExhibitDown
        expr: max by (job, instance) (up{job="hanoi-pi"} == 0 or hanoi_drawing{job="hanoi-pi"} == 0)
        # Longer than a reboot.
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not answer, or has stopped drawing."
          description: Check its power and network, then run `hanoi-pi doctor` on it.

      - alert: HanoiDeviceLost
        expr: hanoi_fault{job="hanoi-pi", kind="device"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} reports the fault {{ $labels.code }}."
          description: Its staff page gives the cause and the remedy.

      # A dead SPI panel or a broken button wire cannot report itself; this is how it shows.
      - alert: HanoiNoPressToday
        # Open now, open for 4 of the last 24 hours (48 samples, 5 minutes apart), and never pressed.
        expr: |
          increase(hanoi_presses_total{job="hanoi-pi"}[24h]) == 0
          and sum_over_time(hanoi_open{job="hanoi-pi"}[24h:5m]) >= 48
          and hanoi_open{job="hanoi-pi"} == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is open, and has had no press for a day."
          description: Go and press its button. The panel may be dark, or a wire broken.
