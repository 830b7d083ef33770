// MathJax's settings, for the site and the slides. The event "typeset" says that all has its size.
window.MathJax = {
  tex: { packages: { "[-]": ["noundefined"] } }, // an unknown command is an error that tests can see
  chtml: { matchFontHeight: false, scale: 1.04 },
  options: { enableMenu: false },
  startup: {
    pageReady: async () => {
      await MathJax.startup.defaultPageReady();
      document.body.offsetHeight; // asks for the fonts
      await document.fonts.ready;
      dispatchEvent(new Event("typeset"));
    },
  },
};
