<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.oodscope.oodscope</id>
  <name>oodscope</name>
  <summary>See which images a model does not know</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Drop an image model and some folders on a window. See which images the model does not know, whether its
      confidence can be believed, and where to set the cut. Your images are only ever read.
    </p>
    <ul>
      <li>Audit a dataset for foreign images, label errors, copies and leaks</li>
      <li>Choose a threshold, and take it to production</li>
      <li>Teach with a lab and guided lessons, which need no network</li>
      <li>Train a head that can say “unknown”</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.oodscope.oodscope.desktop</launchable>
  <provides>
    <binary>oodscope</binary>
    <binary>oodscope-cli</binary>
    <mediatype>application/x-oodscope-workspace</mediatype>
  </provides>
  <requires>
    <display_length compare="ge">720</display_length>
  </requires>
  <supports>
    <control>pointing</control>
    <control>keyboard</control>
  </supports>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
