format: 1
name: suite
