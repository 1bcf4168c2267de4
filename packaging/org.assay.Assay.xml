<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-assay-workspace">
    <comment>Assay workspace</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="assay.json"/>
  </mime-type>
  <mime-type type="application/x-kineto-trace">
    <comment>PyTorch profiler trace</comment>
    <glob pattern="*.pt.trace.json"/>
    <glob pattern="*.pt.trace.json.gz"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
  </mime-type>
  <mime-type type="application/x-xplane">
    <comment>XProf profile</comment>
    <glob pattern="*.xplane.pb"/>
  </mime-type>
  <mime-type type="application/x-nsight-systems-report">
    <comment>Nsight Systems report</comment>
    <glob pattern="*.nsys-rep"/>
  </mime-type>
  <mime-type type="application/x-nsight-compute-report">
    <comment>Nsight Compute report</comment>
    <glob pattern="*.ncu-rep"/>
  </mime-type>
  <mime-type type="application/x-acu-report">
    <comment>ACU report</comment>
    <glob pattern="*.acurep"/>
  </mime-type>
  <mime-type type="application/x-ppu-timeline">
    <comment>PPU timeline buffer</comment>
    <magic><match type="string" offset="0" value="PPUTL1"/></magic>
  </mime-type>
</mime-info>
