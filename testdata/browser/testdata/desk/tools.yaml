tools:
  - type: calculator
  - type: write_file
    config: {root_dir: .}
    policy: {approval: true}

model: {provider: openai, name: scripted, api: chat, base_url: "${MODEL_URL}", api_key: "${MODEL_KEY}"}

agents:
  - {name: clerk, instructions: Be brief., tools: [calculator, write_file]}
  - {name: auditor, instructions: Check sums., tools: [calculator]}

flows:
  - name: refund
    description: Works out a refund, and asks about a large one.
    input_schema: {type: object, properties: {sum: {type: string}}, required: [sum]}
    nodes:
      - {name: total, tool: calculator, input_map: {expression: flow.input.sum}}
      - name: size
        branch: [{when: "float(flow.total.output) > 100", to: review}, {to: wait}]
      - name: review
        user_input: "Who has checked {{ flow.total.output }}?"
        output_schema: {type: object, properties: {checker: {type: string}}, required: [checker]}
      - {name: wait, timer: 1s}
      - name: parts
        foreach: "[1, 2]"
        nodes:
          - {name: half, tool: calculator, input_map: {expression: 'string(item) + " / 2"'}}
    output_map: {total: flow.total.output}
