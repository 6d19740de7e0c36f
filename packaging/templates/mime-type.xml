<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cutline">
    <comment>Cutline analysis</comment>
    <sub-class-of type="application/json"/>
    <icon name="cutline"/>
    <glob pattern="*.cutline"/>
  </mime-type>
</mime-info>
