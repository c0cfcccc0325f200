"""Every word of the review page, by the key that its script uses."""

from relnotes.messages import Message
from relnotes.ui_language import catalog

WORDS = {
    # The frame
    "title": Message("{project} {version}: review"),
    "saved": Message("All saved"),
    "saving": Message("Saving…"),
    "not_saved": Message("Not saved"),
    "lost": Message(
        "The server does not answer. What was saved is in your files. Run relnotes review"
        " again, and open the address that it prints."
    ),
    "broken": Message("{file} cannot be read. Mend it in an editor; until then nothing is saved."),
    "broken_line": Message(
        "{file} cannot be read at line {line}. Mend it in an editor; until then nothing is saved."
    ),
    "no_answer": Message("The server did not answer, so this was not saved."),
    "warnings": Message("{count:,} warning", plural="{count:,} warnings"),
    "close": Message("Close"),
    "save": Message("Save"),
    "cancel": Message("Cancel"),
    "outline": Message("Topics"),
    "document": Message("Release notes"),
    "details": Message("Selection"),
    "highlighted": Message("Copied to the highlights."),
    "undid": Message("The last action is undone."),
    "redid": Message("The action is done again."),
    # What needs a person
    "left": Message("{count:,} thing left", plural="{count:,} things left"),
    "nothing_left": Message("Nothing left to review"),
    "needs": Message("What needs you"),
    "need_flagged": Message("Check facts"),
    "need_breaking": Message("Breaking"),
    "need_later": Message("Landed later"),
    "need_uncited": Message("Not cited"),
    "need_vague": Message("Vague title"),
    "need_unreviewed": Message("Unreviewed"),
    "need_missing": Message("Translation missing"),
    "need_outdated": Message("Translation outdated"),
    "need_translation": Message("Translation unreviewed"),
    "flag": Message("No cited change bears out: {text}"),
    "unknown": Message("{reference} is not in this release."),
    "translation_missing": Message("Missing"),
    "translation_outdated": Message("Outdated"),
    "translation_unreviewed": Message("Unreviewed"),
    "translation_previous": Message("It translates the earlier text: {text}"),
    "folded": Message("Folded"),
    "reason_hidden": Message("Hidden in the editing file"),
    "reason_excluded": Message("Excluded by {rule}"),
    "reason_reverted": Message("It was reverted, or it reverts a change of this release"),
    "reason_merge": Message("It only merges a branch"),
    "reason_already-released": Message("An earlier release has it"),
    "reason_outside-path": Message("It touches no file under the release's paths"),
    "cites": Message("{count:,} change", plural="{count:,} changes"),
    # Search and filters
    "search": Message("Search words or numbers"),
    "label": Message("Label"),
    "any_label": Message("Any label"),
    "author": Message("Author"),
    "any_author": Message("Any author"),
    "path": Message("File path"),
    "state": Message("State"),
    "any_state": Message("Any state"),
    "state_needs": Message("Needs you"),
    "state_breaking": Message("All breaking changes"),
    "state_folded": Message("Folded"),
    "state_out": Message("Left out or hidden"),
    "state_changes": Message("Each change by itself"),
    "select_matches": Message("Select {count:,} match", plural="Select all {count:,} matches"),
    "clear_filters": Message("Clear filters"),
    "no_matches": Message("Nothing matches these filters."),
    "select_row": Message("Select this row"),
    "drag": Message("Drag to move"),
    # The groups below the text
    "group_uncited": Message("Not cited"),
    "group_cited": Message("Cited"),
    "group_out": Message("Left out"),
    "rest": Message("Print them"),
    "rest_list": Message("listed in their sections"),
    "rest_fold": Message("folded shut"),
    "rest_omit": Message("not at all"),
    "more_left_out": Message("Look for more left-out changes"),
    "all_left_out": Message("These are all the left-out changes that match."),
    # Drafting and translating
    "offer_title": Message("This release has no written notes yet"),
    "offer": Message(
        "A first draft sorts the {count:,} change into a topic. You then edit it here.",
        plural="A first draft sorts the {count:,} changes into topics. You then edit it here.",
    ),
    "draft_writer": Message("Write the draft with {writer}"),
    "draft_plain": Message("Draft from the titles"),
    "draft_later": Message("Draft what landed later"),
    "other_file": Message("Edit the {language} notes"),
    "job_draft": Message("Writing the draft…"),
    "job_translate": Message("Translating…"),
    "translate_all": Message("Translate with {writer}"),
    # The selection
    "nothing_selected": Message(
        "Select a bullet to see the changes that it cites. Press N for the first thing "
        "that needs you."
    ),
    "selected": Message("{count:,} row selected", plural="{count:,} rows selected"),
    "for_changes": Message("For the change", plural="For all {count:,} changes"),
    "cites_nothing": Message("This text cites no change."),
    "more_changes": Message("Show {count:,} more change", plural="Show {count:,} more changes"),
    "more_actions": Message("More actions"),
    "original_title": Message("Original title: {title}"),
    "in_section": Message("Section: {section}"),
    "cited_by": Message("Cited by {count:,} bullet", plural="Cited by {count:,} bullets"),
    "description": Message("Description"),
    "files": Message("{count:,} file", plural="{count:,} files"),
    "why": Message("Why it is here"),
    "note_in": Message("Upgrade note in {language}"),
    "no_note": Message("Say what users must do."),
    "origin_forge": Message("Set on the forge"),
    "origin_title": Message("Read from the title"),
    "origin_body": Message("Read from the description"),
    "origin_edited": Message("Set in the editing file"),
    "origin_guessed": Message("Guessed"),
    # Typing
    "editor": Message("Text, in Markdown"),
    "editor_keys": Message("Enter saves. Esc cancels."),
    "editor_changed": Message("This text was changed elsewhere while you typed. Yours is kept."),
    "unsaved": Message("This text is not saved: {reason}"),
    "unsaved_closed": Message("The tab was closed while it was being typed."),
    "changed_elsewhere": Message("It was changed elsewhere. Saving it again replaces that text."),
    "retry": Message("Save it again"),
    "as_new": Message("Add it as new text"),
    "discard": Message("Discard it"),
    # Choosing
    "pick_filter": Message("Type to narrow the list"),
    "pick_topic": Message("Move to which topic?"),
    "pick_go": Message("Go to which topic?"),
    "pick_cite": Message("Cite in which topic or bullet?"),
    "pick_merge": Message("Merge with which bullet?"),
    "pick_label": Message("Add or remove which label?"),
    "pick_section": Message("List in which section?"),
    "add_label": Message("Add “{name}”"),
    "remove_label": Message("Remove “{name}”"),
    # The preview
    "both_languages": Message("Both languages"),
    "show_markdown": Message("Show the Markdown"),
    "copy": Message("Copy Markdown"),
    "copied": Message("Copied"),
    "copy_failed": Message(
        "The browser refused to copy. The Markdown is selected, so copy it with the keyboard."
    ),
    # Commands
    "keys_move": Message("Moving and selecting"),
    "keys_text": Message("The text"),
    "keys_changes": Message("Changes"),
    "keys_page": Message("The page"),
    "keys_mouse": Message(
        "Click selected text to edit it, and drag a row by its handle to move it. While "
        "you type, Tab saves and goes to the other language."
    ),
    "do_next": Message("Next to review"),
    "do_previous": Message("Previous to review"),
    "do_down": Message("Down"),
    "do_up": Message("Up"),
    "do_extend_down": Message("Select downwards"),
    "do_extend_up": Message("Select upwards"),
    "do_mark": Message("Select or deselect"),
    "do_select_topic": Message("Select whole topic"),
    "do_select_all": Message("Select all that match"),
    "do_clear": Message("Clear the selection, then the filters"),
    "do_go": Message("Go to topic…"),
    "do_search": Message("Search"),
    "do_details": Message("Go to the selection's changes"),
    "do_accept": Message("Accept"),
    "do_edit": Message("Edit"),
    "do_translate": Message("Edit translation"),
    "do_merge": Message("Merge"),
    "do_split": Message("Split"),
    "do_move": Message("Move to…"),
    "do_shift_up": Message("Move up"),
    "do_shift_down": Message("Move down"),
    "do_outdent": Message("Outdent"),
    "do_indent": Message("Indent"),
    "do_fold": Message("Fold or unfold"),
    "do_highlight": Message("Highlight"),
    "do_internal": Message("To internal"),
    "do_delete": Message("Delete"),
    "do_bullet": Message("New bullet"),
    "do_topic": Message("New topic"),
    "do_paragraph": Message("New paragraph"),
    "do_name": Message("Name the release"),
    "do_cite": Message("Cite in…"),
    "do_hide": Message("Hide"),
    "do_show": Message("Bring back"),
    "do_labels": Message("Labels…"),
    "do_breaking": Message("Breaking"),
    "do_note": Message("Upgrade note"),
    "do_section": Message("Section…"),
    "do_split_off": Message("Own bullet"),
    "do_uncite": Message("Uncite"),
    "do_title": Message("Edit title"),
    "do_undo": Message("Undo"),
    "do_redo": Message("Redo"),
    "do_preview": Message("Preview"),
    "do_help": Message("Keys"),
}


def page_words() -> dict[str, str | dict[str, str]]:
    """Return the words with their fields unfilled, and both forms of those that have a count."""
    words: dict[str, str | dict[str, str]] = {}
    for key, message in WORDS.items():
        if message.plural:
            words[key] = {
                "one": catalog().ngettext(message.text, message.plural, 1),
                "other": catalog().ngettext(message.text, message.plural, 2),
            }
        else:
            words[key] = catalog().gettext(message.text)
    return words
