# What tools/benchmark itself runs on. The peers have environments of their own.
name: matprev-bench
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pip
  - pip:
      - OpenImageIO==3.1.*
