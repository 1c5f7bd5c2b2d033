<?xml version="1.0" encoding="UTF-8"?>
<!-- For the private display: no animation to wait for, and no key or mouse bindings to get in the way. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <keyboard></keyboard>
</openbox_config>
