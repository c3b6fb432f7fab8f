<?xml version="1.0" encoding="UTF-8"?>
<!-- One desktop, on which a click gives the focus, with Alt+Tab and Win+D as on Windows. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme>
    <name>Clearlooks</name>
    <animateIconify>no</animateIconify>
  </theme>
  <desktops><number>1</number></desktops>
  <keyboard>
    <keybind key="W-d"><action name="ToggleShowDesktop" /></keybind>
    <keybind key="A-Tab"><action name="NextWindow" /></keybind>
    <keybind key="A-F4"><action name="Close" /></keybind>
  </keyboard>
  <mouse>
    <context name="Client">
      <mousebind button="Left" action="Press"><action name="Focus" /><action name="Raise" /></mousebind>
    </context>
  </mouse>
</openbox_config>
