name: relnotes
description: Write true, bilingual release notes for a tag, and draft its GitHub release.
branding:
  icon: file-text
  color: blue

inputs:
  range:
    description: A..B, or one tag. By default, the tag that was pushed.
    default: ''
  publish:
    description: draft, final, or none to only write the notes.
    default: draft
  lang:
    description: zh, en or zh,en. By default, as the config says.
    default: ''
  config:
    description: A config file other than .relnotes.yml.
    default: ''
  strict:
    description: true to fail on a warning.
    default: 'false'
  token:
    description: >-
      Needs contents write, pull-requests read and issues read. A release that is published
      with the workflow's own token starts no `on: release` workflow.
    default: ${{ github.token }}

outputs:
  notes:
    description: The path of the whole notes, as Markdown.
    value: ${{ steps.notes.outputs.notes }}
  url:
    description: The address of the release; empty when publish is none.
    value: ${{ steps.notes.outputs.url }}

# Inputs reach the shell only as variables: a tag's name may hold $(...) or a backtick.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: '3.12'
        update-environment: false

    # On a self-hosted runner or in a container, that Python finds its own library only through
    # LD_LIBRARY_PATH. Each step sets it for itself, so the job's later steps are left as they were.
    - name: Install relnotes
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        bash "$GITHUB_ACTION_PATH/scripts/install-locked" "$RUNNER_TEMP/relnotes"

    - name: Fetch the history and the tags
      shell: bash
      run: |
        # checkout is shallow by default, and before v6.0.2 it makes an annotated tag lightweight.
        options=(--quiet --force --tags)
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then options+=(--unshallow); fi
        GIT_TERMINAL_PROMPT=0 git fetch "${options[@]}" origin ||
          echo "Could not fetch; going on with the checkout as it is."

    - id: notes
      name: Write the notes
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ inputs.token }}
        IS_WORKFLOW_TOKEN: ${{ inputs.token == github.token }}
        INPUT_RANGE: ${{ inputs.range }}
        INPUT_PUBLISH: ${{ inputs.publish }}
        INPUT_LANG: ${{ inputs.lang }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_STRICT: ${{ inputs.strict }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        case "$INPUT_PUBLISH" in
          draft) args=(publish) ;;
          final) args=(publish --final) ;;
          none) args=() ;;
          *) echo "::error::The input 'publish' must be draft, final or none."; exit 2 ;;
        esac
        case "$INPUT_STRICT" in
          true) args+=(--strict) ;;
          false) ;;
          *) echo "::error::The input 'strict' must be true or false."; exit 2 ;;
        esac
        notes="$(mktemp -d "$RUNNER_TEMP/notes.XXXXXX")/notes.md"
        args+=(-o "$notes")
        if [ -n "$INPUT_LANG" ]; then args+=("--lang=$INPUT_LANG"); fi
        if [ -n "$INPUT_CONFIG" ]; then args+=("--config=$INPUT_CONFIG"); fi
        if [ -n "$INPUT_RANGE" ]; then args+=(-- "$INPUT_RANGE"); fi

        url="$("$RUNNER_TEMP/relnotes/bin/relnotes" "${args[@]}")"
        printf 'notes=%s\nurl=%s\n' "$notes" "$url" >> "$GITHUB_OUTPUT"
        if [ "$INPUT_PUBLISH" = final ] && [ "$IS_WORKFLOW_TOKEN" = true ]; then
          echo "::notice::A release that is published with GITHUB_TOKEN starts no 'on: release'" \
            "workflow. If you have one, set the input 'token', or publish the draft by hand."
        fi

        # A summary over 1 MiB is dropped whole, so a longer one is cut at a line's end.
        if [ "$(wc -c < "$notes")" -le 1000000 ]; then
          cat "$notes"
        else
          head -c 1000000 "$notes" | sed '$d'
          printf '\n…\n'
        fi >> "$GITHUB_STEP_SUMMARY"
