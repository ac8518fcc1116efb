# The same packages as pyproject.toml; tests/test_setup.py keeps the two in step.
name: klondike
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.11
  - babel>=2.14
  - cloudpickle>=3.0
  - ipython>=8.24
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - lazy-loader>=0.4
  - llvmlite>=0.44
  - loky>=3.5
  - matplotlib-base>=3.9
  - nbformat>=5.10
  - numba>=0.61,<0.69
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=10.4
  - pip>=22.3
  - psutil>=6.0
  - scipy>=1.13
  - tqdm>=4.66
  # For clusters
  - distributed>=2025.1
  # For learning players
  - gymnasium>=1.0
  - scikit-learn>=1.5
  # For marked work
  - nbgrader>=0.9.5
  # For the manual's site
  - furo>=2024.8
  - myst-parser>=4.0
  - sphinx>=8.1
  # For the tests
  - hypothesis>=6.130
  - nbconvert>=7.16.6
  - nbval>=0.11
  - notebook>=7.4
  - pytest>=8.4
  - pytest-xdist>=3.8
  - pyyaml>=6.0.2
  - selenium>=4.30
  - pip:
      - axe-playwright-python>=0.1.8
      - playwright>=1.50
      - resvg-py>=0.5
      - ziamath>=0.12
      - -e .
