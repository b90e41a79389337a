import close_call

# How long a light request takes, again and again, while long work goes on.
_WAITS = """async () => {
  const waits = [];
  for (let n = 0; n < 30; n++) {
    await new Promise((resolve) => setTimeout(resolve, 70));
    const start = performance.now();
    await fetch("api/levels");
    waits.push(Math.round(performance.now() - start));
  }
  return waits.sort((a, b) => a - b);
}"""


def test_a_close_call_is_settled_and_found_after_a_restart(arrive):
    visitor = arrive(size=close_call.SMALL_PHONE).go("history")
    verdict = close_call.settle(visitor, close_call.lose_a_game(visitor.post))
    close_call.roll_out(visitor)
    visitor.reload()
    close_call.find_again(visitor, verdict)

    visitor.page.locator("#review").get_by_role("button", name="Think longer").click()
    waits = visitor.page.evaluate(_WAITS)
    print(f"a request behind a long think: {waits[len(waits) // 2]} ms at the median, {waits[-1]} at most")
    visitor.sees(".thinking:visible", "Thinking…")
