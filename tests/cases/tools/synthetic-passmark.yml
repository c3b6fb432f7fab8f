BaselineInfo:
  TimeStamp: 20260314090500
Version:
  Major: 11
Results:
  NumTestProcesses: 4
  ME_LATENCY: 61.5
  SUMM_CPU: 7400.5
  SUMM_ME: 0
SystemInformation:
  OSName: synthetic
