# Expects Carom's source at third_party/carom, for example as a git submodule.
name: physics
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    container: gcc:16
    steps:
      - run: apt-get update && apt-get install -y python3-pip && pip install --break-system-packages "cmake>=4.4"
      - uses: actions/checkout@v7
        with:
          submodules: true

      - name: Build and install Carom
        working-directory: third_party/carom
        shell: bash
        run: |
          source scripts/packages.sh && need_packages build test
          cmake --preset release -DCAROM_BUILD_TESTS=OFF
          cmake --build build && cmake --install build

      - name: Run the properties and the recorded replays
        run: |
          cmake -B build -G Ninja && cmake --build build
          ctest --test-dir build --output-on-failure

      - name: Search random play for a violated property
        run: carom check table.json --runs 200 --seed ${{ github.run_number }}000

      - name: Keep the shrunk replay of a failure
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: failure
          path: "*.carom"
