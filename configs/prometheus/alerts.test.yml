# promtool test rules alerts.test.yml
rule_files:
  - alerts.yml

tests:
  - name: an exhibit that is gone or hung is down, and one that reboots is not
    interval: 1m
    input_series:
      - { series: 'up{job="hanoi-pi", instance="gone"}', values: 1 0x9 }
      - { series: 'up{job="hanoi-pi", instance="hung"}', values: 1x10 }
      - { series: 'hanoi_drawing{job="hanoi-pi", instance="hung"}', values: 1 0x9 }
      - { series: 'up{job="hanoi-pi", instance="rebooted"}', values: 1 1 1 0 0 1x5 }
      - { series: 'up{job="another", instance="printer"}', values: 0x10 }
    alert_rule_test:
      - { alertname: HanoiExhibitDown, eval_time: 3m }
      - alertname: HanoiExhibitDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: hanoi-pi, instance: gone, severity: critical }
            exp_annotations:
              summary: gone does not answer, or has stopped drawing.
              description: &down Check its power and network, then run `hanoi-pi doctor` on it.
          - exp_labels: { job: hanoi-pi, instance: hung, severity: critical }
            exp_annotations:
              summary: hung does not answer, or has stopped drawing.
              description: *down

  - name: a lost device alerts until it is back, and an unset clock does not
    interval: 1m
    input_series:
      - series: 'hanoi_fault{job="hanoi-pi", instance="hall", code="display", kind="device"}'
        values: 0 1 1 1 0
      - series: 'hanoi_fault{job="hanoi-pi", instance="hall", code="clock", kind="other"}'
        values: 1x4
    alert_rule_test:
      - { alertname: HanoiDeviceLost, eval_time: 1m }
      - alertname: HanoiDeviceLost
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: hanoi-pi, instance: hall, code: display, kind: device, severity: critical }
            exp_annotations:
              summary: hall reports the fault display.
              description: Its staff page gives the cause and the remedy.
      - { alertname: HanoiDeviceLost, eval_time: 4m }

  - name: four open hours without a press alert, and a closed day or a restart does not
    interval: 5m
    input_series:
      # Closed for 25 hours, then open.
      - { series: 'hanoi_open{job="hanoi-pi", instance="ignored"}', values: 0x299 1x80 }
      - { series: 'hanoi_presses_total{job="hanoi-pi", instance="ignored"}', values: 500x380 }
      - { series: 'hanoi_open{job="hanoi-pi", instance="restarted"}', values: 0x299 1x80 }
      - { series: 'hanoi_presses_total{job="hanoi-pi", instance="restarted"}', values: 500x310 501 0x69 }
      # Open for six quiet hours, then closed.
      - { series: 'hanoi_open{job="hanoi-pi", instance="closed"}', values: 0x199 1x72 0x108 }
      - { series: 'hanoi_presses_total{job="hanoi-pi", instance="closed"}', values: 7x380 }
    alert_rule_test:
      - { alertname: HanoiNoPressToday, eval_time: 28h }
      - alertname: HanoiNoPressToday
        eval_time: 30h
        exp_alerts:
          - exp_labels: { job: hanoi-pi, instance: ignored, severity: warning }
            exp_annotations:
              summary: ignored is open, and has had no press for a day.
              description: Go and press its button. The panel may be dark, or a wire broken.
