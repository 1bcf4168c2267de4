# A synthetic operator: it scales each column by its largest magnitude, and adds up each row.
# `peak` is a derived input. Computed on a rank's rows alone, it would be wrong once t is sharded.
name: ColumnScale
sizes: {t: 8, f: 4}
inputs: {x: t f, peak: 1 f}
outputs: {y: t}
reduce: {f: sum}
prelude:
  - {to: size, op: abs, args: [x]}
  - {to: peak, op: amax, args: [size], attrs: {dim: 0, keepdim: true}}
body:
  - {to: scaled, op: div, args: [x, peak]}
  - {to: y, op: sum, args: [scaled], attrs: {dim: -1}}
