# Fetches a report from every host into one folder, for `capsdump fleet`. See docs/collecting.md.
#   ansible-playbook -i INVENTORY collect.yml -e capsdump_reports=reports
- name: Collect capsdump's reports
  hosts: all
  gather_facts: false
  ignore_unreachable: true
  vars:
    # Relative paths start from where ansible-playbook was run, not from the playbook.
    binary: "{{ [lookup('env', 'PWD'), capsdump_binary | default(playbook_dir ~ '/../../build/capsdump')] | path_join }}"
    folder: "{{ [lookup('env', 'PWD'), capsdump_reports | default('reports')] | path_join }}"
    report: "{{ folder }}/{{ inventory_hostname | replace('/', '_') }}.json"

  tasks:
    # Otherwise a mistyped path would replace every host's report with an error.
    - name: Check that the binary exists
      ansible.builtin.assert:
        that: binary is file
        fail_msg: "{{ binary }} is no file. Build capsdump, or set capsdump_binary."
        quiet: true

    - name: Make the folder for the reports
      ansible.builtin.file:
        path: "{{ folder }}"
        state: directory
      delegate_to: localhost
      become: false
      run_once: true

    - name: Ask each host
      block:
        # In the home folder, since /tmp is often mounted noexec.
        - name: Make a private folder
          ansible.builtin.tempfile:
            path: "{{ capsdump_remote_folder | default('~') }}"
            prefix: .capsdump-
            state: directory
          register: scratch

        - name: Run capsdump there
          when: scratch.path is defined
          block:
            - name: Copy the binary
              ansible.builtin.copy:
                src: "{{ binary }}"
                dest: "{{ scratch.path }}/capsdump"
                mode: "0700"

            # Statuses 1, 3 and 4 come with a valid report, which says what is wrong.
            - name: Make the report
              ansible.builtin.command:
                cmd: ./capsdump --json -o report.json {{ capsdump_options | default('') }}
                chdir: "{{ scratch.path }}"
              register: capture
              failed_when: capture.rc not in [0, 1, 3, 4]

            # So that the audit, a policy and `--limit` all use one name, which cloned machines do not share.
            - name: Name the host as the inventory does
              ansible.builtin.replace:
                path: "{{ scratch.path }}/report.json"
                regexp: '^(  "host": \{\s+"name": ).*,$'
                replace: '\g<1>{{ inventory_hostname | to_json(ensure_ascii=false) }},'

            - name: Fetch the report
              ansible.builtin.fetch:
                src: "{{ scratch.path }}/report.json"
                dest: "{{ report }}"
                flat: true
              register: fetched

      rescue:
        - name: Keep the cause
          ansible.builtin.set_fact:
            failure: "{{ ansible_failed_result.stderr | default('') or ansible_failed_result.msg | default('see the log') }}"

      always:
        - name: Remove the private folder
          ansible.builtin.file:
            path: "{{ scratch.path }}"
            state: absent
          when: scratch.path is defined
          ignore_errors: true

    - name: Record a host that gave no report
      when: fetched.dest is not defined or failure is defined
      ansible.builtin.copy:
        dest: "{{ report }}"
        content: "{{ stand_in | to_nice_json(indent=2, sort_keys=false) }}\n"
      delegate_to: localhost
      become: false
      vars:
        unreachable:
          severity: error
          code: host-unreachable
          where: ansible
          message: "The host could not be reached: {{ scratch.msg | default('the connection was lost') | trim }}"
          hint: Check that the host is up, and that Ansible can log in to it.
        failed:
          severity: error
          code: collection-failed
          where: ansible
          message: "capsdump could not be run there: {{ failure | default('') | trim }}"
          hint: Check that the binary suits the host's architecture and C library, and that its options are right.
        stand_in:
          schemaVersion: 2
          tool: {name: capsdump, version: null, registry: null}
          capturedAt: "{{ now(utc=true, fmt='%Y-%m-%dT%H:%M:%SZ') }}"
          source: {format: capsdump}
          host:
            {name: "{{ inventory_hostname }}", id: null, model: null, platform: null, os: null, kernel: null, arch: null,
             environment: null, pciGpus: null}
          instance: {apiVersion: null, extensions: null, layers: null, deviceGroups: null}
          drivers: null
          devices: []
          problems: ["{{ failed if failure is defined else unreachable }}"]
