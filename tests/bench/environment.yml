# gensim has no build for Python 3.15, and none for 3.14 on PyPI. Model2Vec comes from PyPI.
name: kenning-rivals
channels: [conda-forge]
dependencies:
  - python=3.14
  - gensim
  - scipy
