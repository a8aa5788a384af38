name: whyrule
description: Report agent instructions that are lost, stale or contradicted.
inputs:
  args:
    description: The arguments for whyrule, separated by spaces.
    default: --format github --no-user
  working-directory:
    description: The folder that the agent starts in.
    default: .
runs:
  using: composite
  steps:
    - name: Identify this version
      id: version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.lock build.rs src migrations -type f | sort | xargs cat | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - name: Restore the binary
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/whyrule
        key: whyrule-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.digest }}
    - name: Build it
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/whyrule"
    - name: Keep it for the next run
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/whyrule
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.args }}
      run: |
        read -ra arguments <<< "$ARGUMENTS"
        "$RUNNER_TEMP/whyrule/bin/whyrule" "${arguments[@]}"
