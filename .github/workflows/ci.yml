name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  msvc:
    runs-on: windows-2022
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Build with MSVC
        shell: bash
        run: |
          cmake --preset msvc
          cmake --build --preset msvc
          cpack --config build/msvc/CPackConfig.cmake -C Release -B build/packages
      - uses: actions/upload-artifact@v4
        with:
          name: program-msvc
          path: |
            build/msvc/Release/swaplab.exe
            build/msvc/Release/swaplab_layer.dll
            build/msvc/Release/textbook.exe
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: package-msvc
          path: build/packages/*.zip
          if-no-files-found: error

  mingw:
    runs-on: ubuntu-latest
    container: debian:trixie
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Build with MinGW
        shell: bash
        run: |
          root=$PWD
          . scripts/lib/setup.sh
          need_packages "${build_packages[@]}"
          build mingw
      - uses: actions/upload-artifact@v4
        with:
          name: program-mingw
          path: |
            build/mingw/swaplab.exe
            build/mingw/swaplab_layer.dll
            build/mingw/textbook.exe
          if-no-files-found: error

  windows:
    needs: [msvc, mingw]
    # One compiler's failure must not keep the other's program from running.
    if: ${{ !cancelled() }}
    runs-on: windows-2022
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        compiler: [msvc, mingw]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - id: program
        uses: actions/download-artifact@v4
        with:
          name: program-${{ matrix.compiler }}
      - name: Enlarge the desktop
        shell: powershell
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - name: Install the debug layer if it is missing
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        shell: powershell
        timeout-minutes: 20
        run: |
          if (Test-Path "$env:SystemRoot\System32\d3d12SDKLayers.dll") { exit 0 }
          # The layer comes from Windows Update, which the runner's image disables by policy and as a service.
          $policy = 'HKLM:\SOFTWARE\Policies\Microsoft\Windows\WindowsUpdate'
          if (Test-Path $policy) {
            Set-ItemProperty $policy -Name DisableWindowsUpdateAccess -Value 0
            Set-ItemProperty $policy -Name DoNotConnectToWindowsUpdateInternetLocations -Value 0
          }
          Set-Service wuauserv -StartupType Manual
          Restart-Service wuauserv
          Add-WindowsCapability -Online -Name 'Tools.Graphics.DirectX~~~~0.0.1.0'
      # Each of these runs even after a failure, so that one run shows all that is wrong.
      - name: Check the machine
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        run: |
          ./swaplab.exe info --check --json --adapter warp >machine.json || status=$?
          jq -r '.checks[] | [.status, .name, .observed, .consequence // empty] | join(" | ")' machine.json
          exit "${status:-0}"
      - name: Require the debug layer
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        run: jq -e 'any(.checks[]; .name == "debug_layer" and .status == "ok")' machine.json
      - name: Run the specs on WARP
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        run: ./swaplab.exe test tests/specs scripts/scenarios tests/sweep --adapter warp --debug --timeout 120 --junit results.xml
      # These break rules on purpose, so they run without the debug layer.
      - name: Compare with the documented rules
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        run: ./swaplab.exe test scripts/conformance --adapter warp --junit conformance.xml
      - name: Run the layer in a correct program
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        run: ./swaplab.exe test --target "textbook.exe --exclusive" --layer --filter device --filter fullscreen --filter resize --junit layer.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results-${{ matrix.compiler }}
          path: |
            machine.json
            results.xml
            conformance.xml
            layer.xml
            swaplab-failures

  linux:
    runs-on: ubuntu-latest
    container:
      image: debian:${{ matrix.release }}
      options: --init --shm-size 1g
    strategy:
      matrix:
        release: [bookworm, trixie]
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test
