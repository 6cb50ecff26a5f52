tools:
  - {type: probe, config: {port: 80}}
  - {type: probe, name: gated, policy: {approval: true}}
flows:
  - name: sign
    nodes:
      - name: who
        user_input: Who signs?
        output_schema: {type: object, properties: {name: {type: string}}, required: [name]}
      - {tool: gated, input_map: {pin: '"1234"'}}
      - {tool: count, input_map: {to: 1}}
    output_map: {by: flow.who.output.name, ports: flow.count.output.ports}
  - name: count
    description: Counts ports.
    input_schema:
      type: object
      properties: {to: {type: integer}, note: {type: string}}
      required: [to]
    nodes:
      - name: each
        foreach: 1..flow.input.to
        nodes: [{tool: probe}]
        output_map: {port: flow.probe.output.port + item}
      - name: size
        branch: [{when: flow.input.to > 2, to: big}, {to: again}]
      - {name: big, timer: 1ms}
      - name: again
        loop: 5
        until: index == 1
        nodes: [{name: pass, display_name: One pass, tool: probe}]
        output_map: {passes: index + 1}
    edges:
      - [start, each, size]
      - {from: big, to: again}
    output_map:
      - {target: ports, expression: "map(flow.each.output, .port)"}
      - {target: note, expression: flow.input.note, default: none}
      - {target: twice, expression: flow.again.output.passes}
  - name: broken
    nodes:
      - tool: probe
        input_map: {fail: true}
        error_handler: {max_retries: 1, retry_interval: 1, error_message: No luck.}
