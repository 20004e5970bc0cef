# conda env create -f environment.yml && conda activate linklab && linklab
# Conda supplies Python. The packages are those of `make lab`, at the same pinned versions.
name: linklab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
