use std::sync::Mutex;

use super::*;

/// Each family's raw output, in which the reasoning is "Keep quiet." and the speech is "Good morning.".
const SAMPLES: &str = include_str!("../../fixtures/raw-replies.jsonl");

fn preview(raw: &str, starts_in_reasoning: bool) -> String {
    let shown = Mutex::new(String::new());
    let sink = |piece: &str| shown.lock().unwrap().push_str(piece);
    let mut live = LiveText { starts_in_reasoning, ..LiveText::new(Some(&sink)) };
    raw.chars().for_each(|letter| live.push(&letter.to_string()));
    shown.lock().unwrap().clone()
}

#[test]
fn every_familys_markers_are_taken_out_of_a_reply_and_its_preview() {
    for line in SAMPLES.lines() {
        let sample: serde_json::Value = serde_json::from_str(line).unwrap();
        let raw = sample["raw"].as_str().unwrap();
        let whole = split(raw, false, false);
        assert_eq!(whole.visible, "Good morning.", "{line}");
        let thinks_first = raw.split("Good morning.").next().unwrap().contains("Keep quiet.");
        assert!(!thinks_first || whole.reasoning.contains("Keep quiet."), "{line}");
        assert_eq!(preview(raw, whole.began_in_reasoning), "Good morning.", "{line}");
    }
}

#[test]
fn reasoning_is_split_from_what_is_said() {
    for (raw, visible, reasoning) in [
        ("A <THINKING>hm</THINKING>B", "A B", "hm"),
        (r#"I say "hello"</think>"Hello" it is."#, r#""Hello" it is."#, r#"I say "hello""#),
        ("<details type=\"reasoning\">hm</details>\nHello", "Hello", ">hm"),
        ("*Thinking...*\n\n> hm\n>\n> so\n\nHello", "Hello", "hm\n>\n> so"),
        ("## Thinking\n\nhm\n\n## Final Response\n\nHello", "Hello", "hm"),
        ("Hello<think>cut off", "Hello", "cut off"),
        ("<think:6124c78e>hm</think:6124c78e>Hello", "Hello", "hm"),
        ("Hello<|im_end|>\n<|im_start|>user\nAnd you?", "Hello", ""),
        ("Hello<|end|><|assistant|>More<|end|>", "Hello", "More"),
        ("hm<|end|><|start|>assistant<|channel|>final<|message|>Hello", "Hello", "hm"),
        ("<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\nHello", "Hello", ""),
    ] {
        let split = split(raw, false, false);
        assert_eq!((split.visible.as_str(), split.reasoning.as_str()), (visible, reasoning), "{raw}");
    }
}

#[test]
fn a_speakers_own_text_is_untouched() {
    for raw in [
        "  plain <b>text</b>\n",
        "Use a `<think>` tag, and end with \"<|im_end|>\" or 「</think>」.",
        "[Think] of it: the <s>old</s> <answer> is 1 < 2.",
        "Here is my thought process: I weigh both sides.",
        "analysis is my trade",
        r#"{"reason": "It leaked </think> and <|eot_id|> in turn 2."}"#,
    ] {
        assert_eq!(split(raw, false, false), Split { visible: raw.into(), ..Split::default() });
    }
    assert_eq!(preview("<think>secret</think>\n1 < 2, 土俵", false), "1 < 2, 土俵");
}

#[test]
fn reasoning_that_was_cut_off_before_any_marker_is_not_a_speech() {
    assert_eq!(split("analysisWe must not say", true, false).visible, "");
    assert_eq!(split("Okay, the user asks", true, starts_in_reasoning("Qwen/QwQ-32B")).visible, "");
    assert_eq!(split("Okay, the user asks", true, starts_in_reasoning("llama3")).visible, "Okay, the user asks");
}

#[test]
fn unknown_control_tokens_are_found() {
    let text = "Hi<|acme_stop|> <｜acme▁end｜>[TOOL_CALLS] <unused7> `<|quoted|>` <b>bold</b> a <| b |> c [1] x<y|z";
    assert_eq!(control_tokens(text), ["<unused7>", "<|acme_stop|>", "<｜acme▁end｜>", "[TOOL_CALLS]"]);
}
