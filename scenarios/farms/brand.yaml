# For `report --brand`. Every key is optional.
title: A farm at two sites
# customer:
# author:
# company:
# logo: logo.png
colors: { primary: '#14532d', accent: '#65a30d' }
footer: Sample report
paper: a4

# Your own text, for the start of a section.
text:
  requirements: |
    Each site must carry all users if the other is lost. The prices are examples.
