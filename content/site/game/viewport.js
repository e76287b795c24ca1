/** Below this height in pixels, the game drops everything but the questions and the input. */
const CRAMPED_HEIGHT = 480;

/**
 * Tells the stylesheet what part of the page is visible. On iOS the on-screen keyboard covers
 * the page without resizing it, so no CSS unit knows.
 * @returns {void}
 */
export function trackViewport() {
  const view = window.visualViewport;
  if (!view) return;
  const root = document.documentElement;
  /** @returns {void} */
  const update = () => {
    // Pinching in also shrinks the visual viewport, and must not move the layout.
    if (view.scale > 1.01) return;
    root.style.setProperty("--view-height", `${view.height}px`);
    root.style.setProperty("--view-top", `${view.offsetTop}px`);
    root.toggleAttribute("data-cramped", view.height < CRAMPED_HEIGHT);
  };
  view.addEventListener("resize", update);
  view.addEventListener("scroll", update);
  update();
}
