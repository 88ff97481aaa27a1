# Cycles, Mitsuba, flip-evaluator and idiff.
name: matprev-peers
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pip
  - libllvm19
  - pip:
      - bpy==5.3.1
      - flip-evaluator==1.7
      - mitsuba==3.9.1
      - OpenImageIO==3.1.*
