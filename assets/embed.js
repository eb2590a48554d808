// Sizes each tokenpace iframe on a page to its content.
{
  /** @type {() => NodeListOf<HTMLIFrameElement>} */
  const frames = () => document.querySelectorAll("iframe[data-tokenpace]");

  addEventListener("message", ({ source, origin, data }) => {
    const height = data?.tokenpaceHeight;
    for (const frame of frames()) {
      // A strictly sandboxed frame has the origin "null".
      const isSender = source === frame.contentWindow && ["null", new URL(frame.src).origin].includes(origin);
      if (isSender && height > 0 && height < 2e4) frame.style.height = `${Number(height)}px`;
    }
  });

  // Frames that loaded before this script are asked again.
  for (const frame of frames()) frame.contentWindow?.postMessage("tokenpace?", "*");
}
