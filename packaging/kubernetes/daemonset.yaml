# Labels each node through Node Feature Discovery, which must be installed. See docs/collecting.md.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: capsdump
  namespace: node-feature-discovery
  labels:
    app.kubernetes.io/name: capsdump
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: capsdump
  template:
    metadata:
      labels:
        app.kubernetes.io/name: capsdump
    spec:
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
        - {key: amd.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: capsdump
          image: registry.example/capsdump:0.1.0 # your own: see docs/collecting.md
          command:
            - sh
            - -c
            - |
              trap 'exit 0' TERM
              while :; do
                capsdump --format labels -o "$FEATURE_FILE"
                # Statuses 1, 3 and 4 come with valid labels.
                case $? in 0 | 1 | 3 | 4) ;; *) exit 1 ;; esac
                sleep 900 &
                wait $!
              done
          env:
            - {name: FEATURE_FILE, value: /features.d/capsdump}
            # With these NVIDIA's runtime mounts its Vulkan driver, and no GPU is taken from the scheduler.
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: "graphics,compute,utility"}
          securityContext:
            # AMD's and Intel's drivers need /dev/dri. With only NVIDIA's GPUs, set this to false.
            privileged: true
            readOnlyRootFilesystem: true
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: features, mountPath: /features.d}
      volumes:
        - name: features
          hostPath:
            path: /etc/kubernetes/node-feature-discovery/features.d
            type: DirectoryOrCreate
