<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.assay.Assay</id>
  <name>Assay</name>
  <summary>Workbench for accelerator captures</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Assay opens GPU traces, PPU counters and in-kernel timelines, Tenstorrent LLK race audits, distributed-operator
      plans and register-spill studies. Conclusions are checked against the evidence as they are typed, and a reviewer
      can verify an exported report.
    </p>
  </description>
  <launchable type="desktop-id">org.assay.Assay.desktop</launchable>
  <provides>
    <binary>assay</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
