format: 1
name: suite
replies: text
