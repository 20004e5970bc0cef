# conda env create -f environment.yml && conda activate linklab && linklab
name: linklab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - nbval>=0.11
  - networkx>=3.4
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pooch>=1.8
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.2
  - tqdm>=4.66
  - pip
  - pip:
      - --editable .
