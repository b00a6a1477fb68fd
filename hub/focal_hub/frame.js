// Fits the explanation's frame to its content, and tells it where the window is and which theme the app has.
(() => {
  const frame = () => document.querySelector("iframe[title=Explanation]");
  function describeView() {
    if (!frame()) return;
    const top = Math.max(0, -frame().getBoundingClientRect().top);
    const theme = document.body.classList.contains("dark") ? "dark" : "light";
    frame().contentWindow.postMessage({ explanationView: { top, height: innerHeight, theme } }, "*");
  }
  addEventListener("message", ({ source, data }) => {
    if (source !== frame()?.contentWindow || data?.explanationHeight === undefined) return;
    if (data.explanationHeight) frame().style.height = `${Number(data.explanationHeight) + 2}px`;
    describeView();
  });
  addEventListener("scroll", describeView, true);
  addEventListener("resize", describeView);
  new MutationObserver(describeView).observe(document.documentElement, { subtree: true, attributeFilter: ["class"] });
})();
