import assert from "node:assert/strict";
import { answerOf, inBrowser, siteUrl } from "./browser.js";

function withoutStorageOrSharing() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new Error("storage is blocked");
    },
  });
  Object.defineProperty(navigator, "clipboard", { value: undefined });
  Object.defineProperty(navigator, "share", { value: undefined });
}

await inBrowser(async (open) => {
  const page = await open(siteUrl, withoutStorageOrSharing);
  const sent = [];
  page.on("request", (request) => request.url().endsWith("/questions") && sent.push(request.postDataJSON().text));
  await page.focus("#question");
  const keys = await page.context().newCDPSession(page);
  const compose = (text) => keys.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  const commit = (text) => keys.send("Input.insertText", { text });
  const imeEnter = () => keys.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", code: "Enter", windowsVirtualKeyCode: 229 });
  const pause = () => page.waitForTimeout(400);

  // Chrome reports the Enter that confirms a conversion before the text, and Safari after it.
  await compose("どうぶつ");
  await imeEnter();
  await commit("動物");
  await pause();
  await compose("ですか");
  await commit("ですか");
  await imeEnter();
  await pause();
  assert.deepEqual(sent, []);
  await page.keyboard.press("Enter");
  await answerOf(page, 1);

  await commit("동물인가");
  await compose("요");
  await imeEnter();
  await commit("요");
  await page.keyboard.press("Enter");
  await answerOf(page, 2);
  await pause();
  assert.deepEqual(sent, ["動物ですか", "동물인가요"]);

  await page.reload();
  await answerOf(page, 2);
  await page.click("#give-up");
  await page.click("#confirm-yes");
  await page.click("#share");
  assert.doesNotMatch(await page.inputValue("#share-text"), /三味線|動物|^$/);
  assert.doesNotMatch(await page.textContent("#share-status"), /コピーしました/);
});
