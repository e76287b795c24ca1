// A blocking classic script: a module would run after the first paint, and the page would flash.
try {
  const theme = localStorage.getItem("dohyo.theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Without storage the system's theme applies.
}
